"""Plain data that passes between the parts and is stored in runs and baselines."""
