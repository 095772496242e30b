"""The words that ask for nothing in a request or a note. spaCy's own list is not loaded while serving."""

_GRAMMAR = """
a about after again all also always am an and another any anybody anyone anything anywhere are around as at
back be because been before being between both but by can could did do does each either else even ever every
everybody everyone for from had has have having he her here hers him his how i id if ill im in into is it its
ive just let lets may maybe me might more most much must my now of off on one only or other our out over
perhaps quite rather really shall she should so some somebody someone something somewhere still such than
that thats the their them then there theres these they this those to too up us very w was we well were weve
what whats when where wheres which while who whos will with would you your"""
_ASKING = """
ask area ate choose come crave craving cuisine dine dining dish dishes eat eaten eating eats fancy feel
feeling find food foods get getting give go going gonna got grab help hungry idea ideas kind know like list
look looking lot lots love make meal meet mood need needs option options order ordered pick place places
prefer recommend recommendation recommendations restaurant restaurants serve served serves serving show sort
spot spots suggest suggestion suggestions tell thing things think thinking time try wanna want wanted wants
way went"""
_CHAT = """
actually amazing awesome best better btw decent delicious excellent good great guys hello hey hi hmm idk
lol nice ok okay please pls plz pretty rn tasty tbh thanks tho though yummy"""

STOP_WORDS = frozenset(f"{_GRAMMAR} {_ASKING} {_CHAT}".split())
