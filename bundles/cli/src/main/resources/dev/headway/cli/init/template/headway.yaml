# The keys that all the flows share.
defaults:
  stage: dev

# --env NAME lays the keys of one of these over the defaults.
environments:
  prod:
    stage: live
