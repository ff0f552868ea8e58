"""A stand-in for label-studio-ml 2, which is not on PyPI. It has what that offers a plugin:

its signatures, its Flask endpoints and hooks, and the file that importing it makes.
"""
