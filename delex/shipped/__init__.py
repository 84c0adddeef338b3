"""The models and figures that come with the app: the list of runs, their scores, and the paper's figures."""
