"""An exhibit: the viewer, touring by itself, locked down, and kept up by a supervisor.

supervisor -> process -> Exhibit -> Tour, while nobody is there
                                 -> Game, for a visitor
"""
