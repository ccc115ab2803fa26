"""Tables, migrations and queries. All of it is synchronous: the service reaches it through a thread."""
