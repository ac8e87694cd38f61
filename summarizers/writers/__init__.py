"""Writers condense passages to a length. Every multi-step strategy is built on one."""
