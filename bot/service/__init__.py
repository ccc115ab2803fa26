"""The shell around the core: webhooks in, durable jobs, and the writes that make GitHub match a verdict."""
