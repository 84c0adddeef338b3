"""The Streamlit interface, which is the only part of the package that imports Streamlit."""
