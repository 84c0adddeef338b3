"""The pages that draw on several studies, a folder for each."""
