"""How many people each task gets.

`setting` is what we remember, `maximum` changes the project as a whole, and `overlaps` then keeps
each task open for as long as it needs another vote.
"""
