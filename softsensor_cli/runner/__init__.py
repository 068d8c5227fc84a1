"""From a config to a tracked run. With `cli`, the only code that knows Hydra."""
