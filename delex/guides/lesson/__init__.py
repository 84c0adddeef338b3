"""The lesson, with its plant-a-bias experiment."""
