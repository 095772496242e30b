"""The features that a listing can state, and the words that people use for each."""

MICHELIN_STAR, MICHELIN_GUIDE = "michelin star", "michelin guide"  # the second is any lesser award

FEATURES = {
    "outdoor seating": (
        *("outdoor", "outdoors", "outside seating", "sit outside", "eat outside", "tables outside"),
        *("terrace", "patio", "courtyard", "al fresco", "open air"),
    ),
    "takeaway": ("take away", "takeout", "take out", "carry out", "pickup", "take home"),
    "delivery": ("deliver", "delivered", "order in"),
    "wheelchair accessible": ("wheelchair", "wheelchair access", "step free"),
    "wifi": ("wi fi", "internet"),
    "reservations": ("booking", "bookable", "book a table", "reserve a table"),
    "dogs allowed": ("dog", "dog friendly", "pet friendly"),
    "good for kids": ("kid", "kid friendly", "children", "child friendly", "family friendly", "high chair"),
    "good for groups": ("big group", "large group"),
    "live music": ("live band",),
    "happy hour": (),
    "drive-through": ("drive thru",),
    "organic": (),
    "air conditioning": ("air conditioned", "aircon"),
    "parking": ("car park",),
}
