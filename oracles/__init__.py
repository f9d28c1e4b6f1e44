"""Scripts that ask vendors' tools about probes, and record the answers. See docs/evidence.md."""
