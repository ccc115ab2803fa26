// Saves a click. Without scripts, the form's own button does the same.
document.getElementById("manifest").submit();
