"""The names of units and currencies. In a name, "|" marks where the plural's "s" goes."""

import re


def _table(text: str) -> dict[str, str]:
    rows = (row.split("=") for row in text.split(";"))
    return {symbol: name.strip() for symbols, name in rows for symbol in symbols.split()}


_PREFIXES = _table(
    "n=nano; µ μ=micro; m=milli; c=centi; d=deci; h=hecto; k=kilo; M=mega; G=giga; T=tera"
)
_METRIC = {
    "m": ("metre", "nµμmck"), "g": ("gram", "µμmk"), "L": ("litre", "µμmcd"), "l": ("litre", "mcd"),
    "W": ("watt", "mkMGT"), "Wh": ("watt hour", "kMGT"), "V": ("volt", "mk"),
    "Ah": ("amp hour", "m"), "Hz": ("hertz", "kMGT"), "Pa": ("pascal", "hkM"), "J": ("joule", "kM"),
    "Ω": ("ohm", "kM"), "mol": ("mole", "m"), "bps": ("bit| per second", "kMG"),
}  # fmt: skip
UNITS = {
    prefix + symbol: _PREFIXES.get(prefix, "") + name
    for symbol, (name, prefixes) in _METRIC.items()
    for prefix in ("", *prefixes)
} | _table("""
    °C=degree| Celsius; °F=degree| Fahrenheit; °=degree; °N=degree| north; °S=degree| south;
    °E=degree| east; °W=degree| west; %=percent; ‰=part| per thousand; ppm=part| per million;
    km/h kph kmh km/hr=kilometre| an hour; mph=mile| an hour; m/s=metre| a second; kn kt kts=knot;
    m/s²=metre| per second squared; mpg=mile| per gallon; rpm RPM=revolution| per minute;
    L/100km l/100km=litre| per hundred kilometres; bpm BPM=beat| per minute; fps=frame| per second;
    mi=mile; yd yds=yard; ft=foot; ha=hectare; lb lbs=pound; oz=ounce; floz=fluid ounce; gal=gallon;
    qt=quart; tsp=teaspoon; tbsp Tbsp=tablespoon; mcg=microgram; cc=cubic centimetre;
    kcal=kilocalorie; cal Cal=calorie; hp=horsepower; Nm=newton metre; mA=milliamp; dB=decibel;
    psi PSI=pound| per square inch; mbar=millibar; atm=atmosphere; mmHg=millimetre| of mercury;
    inHg=inch| of mercury; kB KB=kilobyte; MB=megabyte; GB=gigabyte; TB=terabyte; MiB=mebibyte;
    GiB=gibibyte; Mb Mbit=megabit; Gb Gbit=gigabit; px=pixel; MP=megapixel; ns=nanosecond;
    ms=millisecond; sec secs=second; min mins=minute; h hr hrs=hour; wk wks=week; yr yrs=year;
    ¢=cent
""")
PERIODS = _table("s=second; d day=day; week=week; mo month=month; year=year; hour=hour")
CURRENCIES = _table("""
    $=dollar; £ GBP=pound; € EUR=euro; ¥ JPY=yen; ₹ INR=rupee; ₩ KRW=won; ₽=rouble; ₿ BTC=bitcoin;
    US$ USD=US dollar; C$ CA$ CAD=Canadian dollar; A$ AU$ AUD=Australian dollar; CNY=yuan;
    NZ$ NZD=New Zealand dollar; HK$ HKD=Hong Kong dollar; CHF=Swiss franc; R$ BRL=Brazilian real
""")
SCALES = _table("k K=thousand; m M=million; b B bn=billion; T tn=trillion")
_PLURALS = {"penny": "pence", "foot": "feet", "inch": "inches"}
_UNCHANGING = ("percent", "hertz", "horsepower", "yen", "won", "yuan")


def any_of(symbols: dict[str, str]) -> str:
    return f"(?:{'|'.join(map(re.escape, sorted(symbols, key=len, reverse=True)))})"


def inflected(name: str, *, plural: bool) -> str:
    noun, _, rest = name.partition("|")
    if plural and not noun.endswith(_UNCHANGING):
        kind, space, head = noun.rpartition(" ")
        noun = kind + space + _PLURALS.get(head, f"{head}s")
    return noun + rest
