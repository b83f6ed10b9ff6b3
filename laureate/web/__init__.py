"""The pages. A view turns input into a draft, calls one action, and shows its answer."""
