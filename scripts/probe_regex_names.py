"""The Unicode properties that scripts/probe_regex.py asks about. A slash joins aliases."""

from collections.abc import Iterator

from tokplay_core.regex.properties import Dialect

CATEGORIES = """
l/letter lc/casedletter lu/uppercaseletter ll/lowercaseletter lt/titlecaseletter lm/modifierletter
lo/otherletter m/mark/combiningmark mn/nonspacingmark mc/spacingmark me/enclosingmark n/number
nd/decimalnumber/digit nl/letternumber no/othernumber p/punctuation/punct pc/connectorpunctuation
pd/dashpunctuation ps/openpunctuation pe/closepunctuation pi/initialpunctuation pf/finalpunctuation
po/otherpunctuation s/symbol sm/mathsymbol sc/currencysymbol sk/modifiersymbol so/othersymbol
z/separator zs/spaceseparator zl/lineseparator zp/paragraphseparator c/other cc/control cf/format
co/privateuse cn/unassigned cs/surrogate
"""
SCRIPTS = """
adlam/adlm ahom anatolianhieroglyphs/hluw arabic/arab armenian/armn avestan/avst balinese/bali
bamum/bamu bassavah/bass batak/batk bengali/beng bhaiksuki/bhks bopomofo/bopo brahmi/brah
braille/brai buginese/bugi buhid/buhd canadianaboriginal/cans carian/cari caucasianalbanian/aghb
chakma/cakm cham cherokee/cher chorasmian/chrs common/zyyy coptic/copt/qaac cuneiform/xsux
cypriot/cprt cyprominoan/cpmn cyrillic/cyrl deseret/dsrt devanagari/deva divesakuru/diak dogra/dogr
duployan/dupl egyptianhieroglyphs/egyp elbasan/elba elymaic/elym ethiopic/ethi garay/gara
georgian/geor glagolitic/glag gothic/goth grantha/gran greek/grek gujarati/gujr gunjalagondi/gong
gurmukhi/guru gurungkhema/gukh han/hani hangul/hang hanifirohingya/rohg hanunoo/hano hatran/hatr
hebrew/hebr hiragana/hira imperialaramaic/armi inherited/zinh/qaai inscriptionalpahlavi/phli
inscriptionalparthian/prti javanese/java kaithi/kthi kannada/knda katakana/kana kawi kayahli/kali
kharoshthi/khar khitansmallscript/kits khmer/khmr khojki/khoj khudawadi/sind kiratrai/krai lao/laoo
latin/latn lepcha/lepc limbu/limb lineara/lina linearb/linb lisu lycian/lyci lydian/lydi
mahajani/mahj makasar/maka malayalam/mlym mandaic/mand manichaean/mani marchen/marc
masaramgondi/gonm medefaidrin/medf meeteimayek/mtei mendekikakui/mend meroiticcursive/merc
meroitichieroglyphs/mero miao/plrd modi mongolian/mong mro/mroo multani/mult myanmar/mymr
nabataean/nbat nagmundari/nagm nandinagari/nand newa newtailue/talu nko/nkoo nushu/nshu
nyiakengpuachuehmong/hmnp ogham/ogam olchiki/olck oldhungarian/hung olditalic/ital
oldnortharabian/narb oldpermic/perm oldpersian/xpeo oldsogdian/sogo oldsoutharabian/sarb
oldturkic/orkh olduyghur/ougr olonal/onao oriya/orya osage/osge osmanya/osma pahawhhmong/hmng
palmyrene/palm paucinhau/pauc phagspa/phag phoenician/phnx psalterpahlavi/phlp rejang/rjng
runic/runr samaritan/samr saurashtra/saur sharada/shrd shavian/shaw siddham/sidd signwriting/sgnw
sinhala/sinh sogdian/sogd sorasompeng/sora soyombo/soyo sundanese/sund sunuwar/sunu sylotinagri/sylo
syriac/syrc tagalog/tglg tagbanwa/tagb taile/tale taitham/lana taiviet/tavt takri/takr tamil/taml
tangsa/tnsa tangut/tang telugu/telu thaana/thaa thai tibetan/tibt tifinagh/tfng tirhuta/tirh
todhri/todr toto tulutigalari/tutg ugaritic/ugar unknown/zzzz vai/vaii vithkuqi/vith wancho/wcho
warangciti/wara yezidi/yezi yi/yiii zanabazarsquare/zanb
"""
BINARY = """
any ascii assigned alphabetic/alpha uppercase/upper lowercase/lower cased caseignorable/ci
whitespace/wspace/space hexdigit/hex asciihexdigit/ahex ideographic/ideo unifiedideograph/uideo
radical diacritic/dia extender/ext dash hyphen quotationmark/qmark terminalpunctuation/term
sentenceterminal/sterm math idstart/ids idcontinue/idc xidstart/xids xidcontinue/xidc
graphemeextend/grext defaultignorablecodepoint/di joincontrol/joinc bidicontrol/bidic
variationselector/vs noncharactercodepoint/nchar patternsyntax/patsyn patternwhitespace/patws
regionalindicator/ri emoji emojipresentation/epres emojimodifier/emod emojimodifierbase/ebase
emojicomponent/ecomp extendedpictographic/extpict
"""
ONIGURUMA_ONLY = """
alnum blank cntrl graph print xdigit inbasiclatin inlatin1supplement incombiningdiacriticalmarks
ingeneralpunctuation incjksymbolsandpunctuation inhiragana inkatakana incjkunifiedideographs
incjkunifiedideographsextensiona incjkcompatibilityideographs inhangulsyllables
inhalfwidthandfullwidthforms
"""
POSIX = "alnum alpha ascii blank cntrl digit graph lower print punct space upper word xdigit"


def spellings(dialect: Dialect) -> Iterator[dict[str, str]]:
    """For each set: its names in the tables, each with a pattern that asks for it by that name."""
    binary = BINARY + ONIGURUMA_ONLY if dialect == "oniguruma" else BINARY
    for prefix, listing in (("gc=", CATEGORIES), ("sc=", SCRIPTS), ("", binary)):
        for aliases in listing.split():
            yield {prefix + name: f"\\p{{{name}}}" for name in aliases.split("/")}
    for name in POSIX.split():
        yield {f"[:{name}:]": f"[[:{name}:]]"}
    for letter in "dhsw":
        for atom in (f"\\{letter}", f"[\\{letter}]"):
            yield {atom: atom}
