"""What the resolvers read from the table: features, indicators and the order of Hobbs's search."""
