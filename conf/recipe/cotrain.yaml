# Two learners on two views of the tags label unlabelled rows for each other
_target_: softsensor_cli.recipes.cotrain.Cotrain
views: mic      # mic: the balanced minimum cut of the MIC graph; halves: first and second half of the tags
combine: nnls   # nnls: weights from out-of-fold estimates; mean: the paper's plain mean
rounds: 50
pool: 20        # candidates a round, for learners that must be refitted for each
folds: 10
