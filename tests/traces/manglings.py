"""What happens to a trace between the program and the issue. Each takes a text and a seeded `random.Random`."""

import html
import json
import re


def each_line(prefix):
    def mangle(text, rng):
        start = rng.randrange(1000)
        return "\n".join(prefix.format(n=start + n, s=n % 60) + line for n, line in enumerate(text.split("\n")))

    return mangle


def interleaved(text, rng):
    lines = []
    for line in text.split("\n"):
        lines.append(f"api-1     | {line}")
        if rng.random() < 0.3:
            lines.append("database  | checkpoint complete")
    return "\n".join(lines)


def syslog(text, rng):
    return each_line("Dec 25 10:15:{s:02} host app[412]: ")(text.replace("\t", "#011"), rng)


def record_for_each_line(text, rng):
    return "\n".join(json.dumps({"log": f"{line}\n", "stream": "stderr"}) for line in text.split("\n"))


def actions_links(text, rng):
    return re.sub(r"\b\d\d\b", lambda n: f"[{n[0]}](https://github.com/o/r/actions/runs/1#step:4:{n[0]})", text)


DAMAGE = {
    "tabs to spaces": lambda text, rng: text.replace("\t", " " * rng.choice((2, 4, 8))),
    "no-break spaces": lambda text, rng: text.replace("  ", "\xa0 "),
    "colour": lambda text, rng: "\n".join(f"\x1b[31m{line}\x1b[0m" for line in text.split("\n")),
    "trailing spaces": lambda text, rng: text.replace("\n", "  \n"),
}
LOGS = {
    "syslog": syslog,
    "syslog on one line": lambda text, rng: "Dec 25 10:15:00 host app[412]: " + text.replace("\n", "#012"),
    "journald in Japanese": each_line("12月 25 10:15:{s:02} host app[412]: "),
    "journald in French": each_line("déc. 25 10:15:{s:02} host app[412]: "),
    "compose": each_line("api-1  | "),
    "kubectl": each_line("[pod/api-6d4b75cb6d-x2x9z/api] 2025-12-25T10:15:{s:02}.{n}Z "),
    "CRI": each_line("2025-12-25T10:15:{s:02}.{n}+01:00 stderr F "),
    "klog": each_line("E1225 10:15:{s:02}.{n:06}       1 relay.go:40] "),
    "CI": each_line("2025-12-25T10:15:{s:02}.{n:07}Z "),
    "logcat": each_line("12-25 10:15:{s:02}.{n:03}  4120  4120 E Shop    : "),
    "short logcat": each_line("E/Shop    ( 4120): "),
    "npm": each_line("npm ERR! "),
    "Terraform": each_line("2025-12-25T10:15:{s:02}.{n}Z [DEBUG] provider.terraform-provider-shop_v1.2.0: "),
    "gutter": each_line("│ "),
    "a logger nobody has seen": each_line("<shop~{n}> {{stage=blue}} => "),
    "two processes": interleaved,
    "JSON": lambda text, rng: json.dumps({"time": "10:15:00", "output": text}),
    "logfmt": lambda text, rng: f"ts=10:15:00 output={json.dumps(text)} attempt=1",
    "JSON inside JSON": lambda text, rng: json.dumps({"log": json.dumps({"output": text}) + "\n"}),
    "a list of lines": lambda text, rng: json.dumps({"stderr_lines": text.split("\n")}, indent=2),
    "a record for each line": record_for_each_line,
}
MARKUP = {
    "fence": lambda text, rng: f"It stopped:\n\n```text\n{text}\n```\n\nAny idea?",
    "unclosed fence": lambda text, rng: f"~~~\n{text}",
    "indentation": each_line("    "),
    "quote": each_line("> "),
    "pre": lambda text, rng: f"<pre>{html.escape(text)}</pre>",
    "details": lambda text, rng: f"<details><summary>Log</summary>\n\n````\n{text}\n````\n</details>",
    "issue form": lambda text, rng: f"### Logs\n\n```shell\n{text}\n```\n\n### Version\n\n_No response_",
    "links": actions_links,
}
LINE_ENDS = {
    "CRLF": lambda text, rng: text.replace("\n", "\r\n"),
    "doubled": lambda text, rng: text.replace("\n", "\n\n"),
}
LAYERS = (DAMAGE, LOGS, MARKUP, LINE_ENDS)
MANGLINGS = {name: mangle for layer in LAYERS for name, mangle in layer.items()}


def mixed(text, rng):
    """The text after at most one mangling of each layer, innermost first, and their names."""
    names = [rng.choice(list(layer)) for layer in LAYERS if rng.random() < 0.7]
    for name in names:
        text = MANGLINGS[name](text, rng)
    return text, names
