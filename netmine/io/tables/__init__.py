"""The one table reader, which edge lists, node tables and SMILES tables share, and its writer."""
