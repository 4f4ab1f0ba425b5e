"""What a host tells its operator: logs, the audit log, metrics, readiness and checks."""
