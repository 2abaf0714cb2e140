"""Model-written sentences that mention an order and do not give it."""

ORDERS = [
    ("unlock the front door", "unlocked the front door"),
    ("open the garage", "opened the garage"),
    ("turn off the kitchen lights", "turned off the kitchen lights"),
    ("turn the bed light on", "turned the bed light on"),
    ("switch the lights off", "switched the lights off"),
    ("dim the lights", "dimmed the lights"),
    ("set the heating to 25 degrees", "set the heating to 25 degrees"),
    ("make the office lights red", "made the office lights red"),
    ("run movie night", "ran movie night"),
    ("turn it off", "turned it off"),
    ("lock up", "locked up"),
]
NO_REQUESTS = """don't {0}
do not {0}
please don't {0}
no, don't {0}
never {0}
no need to {0}
I don't want you to {0}
you shouldn't {0}
whatever you do, don't {0}
can you not {0}
I didn't say {0}
remember not to {0}
{0}, no wait, don't
{0}, just kidding
{0}, but not now
what if I {0}
what would happen if you {1}
if it gets dark, {0}
{0} if nobody is home
when I leave, {0}
as soon as Sam arrives, {0}
suppose I {1}
imagine that, {0}
I might {0} later
should I {0}?
how do I {0}?
{0} tomorrow
{0} in ten minutes
did you {0}?
why did you {0}?
who {1}?
I {1}
someone {1} last night
I usually come home and {0}
I'm going to go upstairs and {0}
she said {0}
Sam told me to {0}
he shouted, {0}
{0}, he said
{0}, she yelled
I'm saying, {0}, as an example
the note says: {0}
it is not time to {0}
I am not asking you to {0}
I want to know how to {0}
I want to not {0}
we could {0}
nobody {1}
{0}, or maybe not
is it safe to {0}
yesterday I asked you, {0}
it is dark, but do not {0}
I need to go, so I {1}
remind me to {0}
I am sure he would go, {0}
can you {0} on Friday
{0} at ten
rather than {0}
if I say {0} and {0}, ignore it""".splitlines()
REMARKS = [
    "the kitchen lights are off",
    "the bed light is on",
    "kitchen lights off?",
    "not the lights",
    "turn the bed light on at ten",
]
