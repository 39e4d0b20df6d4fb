"""The algorithms of the three papers, apart from the plugins that use them."""
