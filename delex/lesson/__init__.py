"""The lesson's examples, and its plant-a-bias experiment."""
