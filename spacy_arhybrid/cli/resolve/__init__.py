"""`arhybrid resolve`. `command` connects the other modules, in this order:

sources -> targets -> documents -> workers -> rendering
"""
