# Autoencoder, classifier, fine-tuning, then a second autoencoder on optimal rows that names causes
_target_: softsensor_cli.recipes.cascade.Cascade
autoencoder_epochs: 30
classifier_epochs: 10
optimal_epochs: 100
fewest_optimal: 10
