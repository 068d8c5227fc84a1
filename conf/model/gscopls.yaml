# @package _global_
# GSCO-PLS: two PLS models co-trained on views cut from the MIC graph (Chen et al. 2023)
defaults:
  - pls
  - _self_
  - override /recipe: cotrain

window: 1
supports:
  recipe: [cotrain]
search:
  - model.components=range(1,8)
  - recipe.rounds=0,10,50,100
