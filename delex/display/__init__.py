"""What every front end shows results with: blocks, markup, chart helpers and exports. Nothing here imports Streamlit."""
