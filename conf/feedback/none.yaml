# No lab result is fed back
kind: none
