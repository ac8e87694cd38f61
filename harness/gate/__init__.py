"""The gate: rules applied to a run record, and the baselines that it compares with."""
