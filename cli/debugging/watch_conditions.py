"""Runs in GDB, and tells armlet the conditions of watchpoints so that it can test them itself.

GDB compiles them, and gdbstub/watching/plan.h describes the packet. Whatever is in doubt is left
out, and then GDB tests it as usual.
"""
from __future__ import annotations

import importlib
import re

TYPE_CHECKING = False  # importing typing would slow GDB's start
if TYPE_CHECKING:
    from typing import Any, Iterator, Optional

gdb: Any = importlib.import_module("gdb")  # it exists only inside GDB, where mypy cannot look

WATCHPOINTS = (gdb.BP_HARDWARE_WATCHPOINT, gdb.BP_READ_WATCHPOINT, gdb.BP_ACCESS_WATCHPOINT)
LONGEST_PACKET = 100_000

# Group 1 is a name that could be a variable's.
TOKEN = r"'\\?.'|(?:\.|->|\$|\b(?:struct|union|enum)\b)\s*\w+|\d[\w.]*|([A-Za-z_]\w*)"
# Names from other scopes, types that a cast may change, and a shift whose count could make GDB's
# compiler take it as unsigned.
DOUBTFUL = r"::|sizeof|typeof|>>(?!\s*\d+\b)"


class Unsure(Exception):
    """GDB must do this by itself."""


def attempt(command: str) -> str:
    """Its output. An error that reached Python would make GDB prompt while the program runs."""
    return str(gdb.execute("frame apply 1 -s -q " + command, to_string=True))


def block_of(frame: Any) -> Any:
    try:
        return frame.block()
    except RuntimeError:
        return gdb.block_for_pc(frame.pc())


def outwards(block: Any) -> Iterator[Any]:
    """The blocks around this one, as far as the function that it was compiled into."""
    while block and not block.is_static and not block.is_global:
        yield block
        block = block.superblock


def extent(block: Any) -> tuple[int, int]:
    return block.start, block.end


def code_ranges(block: Any) -> list[int]:
    """Starts and ends in turn, since a block may have holes."""
    bounds: list[int] = []
    for pc in range(block.start, block.end + 2, 2):
        inside = extent(block) in map(extent, outwards(gdb.block_for_pc(pc)))
        if inside != len(bounds) % 2:
            bounds.append(pc)
    return bounds


def look_up(name: str, block: Any, domain: int = gdb.SYMBOL_VAR_DOMAIN) -> Any:
    symbol, is_member = gdb.lookup_symbol(name, block, domain) if block else (None, False)
    if is_member:
        raise Unsure
    return (
        symbol or gdb.lookup_global_symbol(name, domain) or gdb.lookup_static_symbol(name, domain)
    )


def meanings(text: str, block: Any) -> list[Any]:
    """What its names and numbers stand for there, in a form that can be compared."""
    names = [token.group(1) for token in re.finditer(TOKEN, text) if token.group(1)]
    symbols = [look_up(name, block) for name in names]
    for tag in re.findall(r"\b(?:struct|union|enum)\s+(\w+)", text):
        symbols.append(look_up(tag, block, gdb.SYMBOL_STRUCT_DOMAIN))
    places = [each and (each.symtab and each.symtab.filename, each.line) for each in symbols]
    return [gdb.parameter("input-radix"), *places]


def frame_offset(place: str) -> Optional[int]:
    found = re.fullmatch(r"a complex DWARF expression:\s+0: DW_OP_fbreg (-?\d+)[\s.]*", place)
    return int(found.group(1)) if found else None


def cast_to(kind: Any) -> str:
    """The name comes from the program's file, and must not become a command."""
    if not re.fullmatch(r"[\w *()\[\],]+", str(kind)):
        raise Unsure
    return "(" + re.sub(r"\b\d+\b", lambda count: hex(int(count.group())), str(kind)) + ")"


def value_at(place: str, symbol: Any) -> str:
    """C for a local variable, given GDB's description of where it is, with the CFA in $sp.
    Numbers are in hex, which means the same after `set radix`."""
    offset = frame_offset(place)
    if offset is not None:
        return f"(*{cast_to(symbol.type.pointer())} ((char *) $sp + {offset:#x}))"
    register = re.fullmatch(r"a variable in (\$r\d+|\$lr)[\s.]*", place)
    if register:
        return f"({cast_to(symbol.type)} {register.group(1)})"
    choices = re.split(r"\s*Range (0x\w+)-(0x\w+): ", place)[1:]
    text = "".join(
        f"(unsigned) $pc - {start} < {end} - {start} ? {value_at(there, symbol)} : "
        for start, end, there in zip(choices[::3], choices[1::3], choices[2::3])
    )
    return f"({text}{cast_to(symbol.type)} (1 / ((int) $pc & 0)))"  # elsewhere it fails


def as_integer(text: str, own: Any) -> str:
    """GDB's compiler does no arithmetic on an enumeration or a bool."""
    if own.code not in (gdb.TYPE_CODE_ENUM, gdb.TYPE_CODE_BOOL) or own.sizeof > 4:
        return text
    unsigned = own.sizeof == 4 and int(gdb.Value(-1).cast(own)) > 0
    return f"(({'unsigned' if unsigned else 'int'}) {text})"


class Formula:
    """An expression, bound to the variables that its names have in the selected frame."""

    def __init__(self, text: str) -> None:
        if re.search(DOUBTFUL, text):
            raise Unsure
        self.block = block_of(gdb.selected_frame()) if gdb.selected_thread() else None
        self.locals: list[tuple[Any, str]] = []
        self.text = re.sub(TOKEN, self.bind, text)
        if self.locals and "$" in text:
            raise Unsure
        self.meanings = meanings(self.text, self.block)
        self.scope = self.find_scope() if self.locals else []
        self.code = ""

    def bind(self, token: Any) -> str:
        symbol = token.group(1) and look_up(token.group(1), self.block)
        text = str(token.group())
        if not symbol or symbol.addr_class == gdb.SYMBOL_LOC_TYPEDEF:
            return text
        if symbol.needs_frame:
            place = gdb.execute("info address " + symbol.name, to_string=True).partition(" is ")[2]
            self.locals.append((symbol, place))
            text = value_at(place, symbol)
        return as_integer(text, symbol.type.strip_typedefs())

    def find_scope(self) -> list[int]:
        """GDB evaluates it in the innermost block that declares one of its variables."""
        blocks = list(outwards(self.block))
        if any(block.function for block in blocks[:-1]):  # inlined
            raise Unsure
        names = {symbol.name for symbol, _ in self.locals}
        return code_ranges(next(b for b in blocks if names & {each.name for each in b}))

    def find_cfa(self) -> int:
        """That of the selected frame, or 0 if it has no local variables."""
        cfa = 0
        for symbol, place in self.locals:
            offset = frame_offset(place)
            if offset is None:
                raise Unsure
            cfa = int(symbol.value(gdb.selected_frame()).address) - offset
        return cfa

    def encode(self, command: str, cfa: int) -> str:
        """Empty if GDB cannot compile it, or the innermost frame gives a name another sense."""
        if not self.code and self.meanings == meanings(self.text, block_of(gdb.newest_frame())):
            listing = re.findall(r"^ *\d+  (.*)", attempt(f"{command} {self.text}"), re.M)
            # Any other register belongs to a local variable that a macro brought in.
            if sum(line.startswith("reg ") for line in listing) <= self.text.count("$"):
                self.code = "".join(line + "," for line in listing)
        return self.code and ",".join(f"{n:x}" for n in [cfa, *self.scope]) + ":" + self.code


class Watch:
    def __init__(self, point: Any) -> None:
        text = point.expression
        if text.startswith("-location "):
            size = int(gdb.parse_and_eval(f"sizeof ({text.partition(' ')[2]})"))
            text = f"*(char (*)[{size:#x}]) {point.locations[0].address:#x}"
        self.expression = Formula(text)
        self.cfa = self.expression.find_cfa()
        if self.cfa:  # the watchpoint outlasts an inner block
            self.expression.scope = code_ranges(list(outwards(self.expression.block))[-1])
        self.condition: Optional[Formula] = None
        self.state: tuple[Any, ...] = (None,)
        self.follow(point)

    def follow(self, point: Any) -> None:
        """GDB says only that something changed. It binds the names again at `condition`, where
        the text may be the same, and at `enable` if none is local."""
        state = point.condition, point.enabled, point.hit_count, point.ignore_count, point.commands
        before, self.state = self.state, state
        if state[0] != before[0]:
            self.condition = bound(state[0])
        elif self.condition and (state == before or state[1] > before[1]):
            again = bound(state[0])
            if state == before or not self.condition.locals:
                if not again or identity(again) != identity(self.condition):
                    self.condition = None

    def encode(self) -> str:
        traced = self.expression.encode("maint agent", self.cfa)
        if not traced:
            raise Unsure
        tested = self.condition and self.condition.encode("maint agent-eval", self.cfa)
        return ";" + traced[: -len("end,")] + "const8 0,end," + ("?" + tested if tested else "")


def identity(formula: Formula) -> tuple[Any, ...]:
    return formula.text, formula.meanings, formula.scope


def bound(condition: Optional[str]) -> Optional[Formula]:
    try:
        return Formula(condition) if condition else None
    except Exception:
        return None


class Messenger:
    def __init__(self) -> None:
        self.watches: dict[int, Watch] = {}
        self.sent = ""
        gdb.events.breakpoint_created.connect(self.created)
        gdb.events.breakpoint_modified.connect(self.modified)
        gdb.events.breakpoint_deleted.connect(lambda point: self.watches.pop(point.number, None))
        gdb.events.clear_objfiles.connect(lambda _: self.watches.clear())
        gdb.events.cont.connect(self.send)

    def created(self, point: Any) -> None:
        if point.type in (*WATCHPOINTS, gdb.BP_WATCHPOINT):
            try:
                self.watches[point.number] = Watch(point)
            except Exception:
                pass

    def modified(self, point: Any) -> None:
        if point.number in self.watches:
            self.watches[point.number].follow(point)

    def plan(self) -> str:
        """All or nothing, because an unknown watchpoint could share its memory with another."""
        points = [each for each in gdb.breakpoints() if each.type in WATCHPOINTS and each.enabled]
        if not any(point.condition for point in points):
            return ""
        try:
            plan = "".join(self.watches[point.number].encode() for point in points)
        except Exception:
            return ""
        return plan if len(plan) < LONGEST_PACKET else ""

    def send(self, _: Any) -> None:
        plan = self.plan()
        if plan or self.sent:
            attempt("maint packet Qarmlet.Watches" + plan)
        self.sent = plan


Messenger()
