"""The mock server that runs out of quota."""
