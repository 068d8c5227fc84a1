# Pre-train one layer at a time, then fine-tune
_target_: softsensor_cli.recipes.layerwise.Layerwise
pretrain_epochs: 5
