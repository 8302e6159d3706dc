"""Definite descriptions, such as "the retailer": their candidates, features and rules."""
