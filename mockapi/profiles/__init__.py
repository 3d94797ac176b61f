"""What is particular to each profile. Each package exports its `Behaviour` subclass as `BEHAVIOUR`."""
