"""The gSpan search for frequent connected subgraphs (Yan and Han, 2002).

`arcs` prepares the database, `codes` defines the one spelling of a pattern that is searched,
`search` is the compiled depth-first search, and `miner` shares it among threads.
"""
