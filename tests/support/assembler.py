"""Writes small class files, also those that no compiler would. The code may not branch."""

import struct
from collections.abc import Sequence

PUBLIC, PRIVATE, PROTECTED, STATIC, FINAL, SUPER = 0x1, 0x2, 0x4, 0x8, 0x10, 0x20
INTERFACE, ABSTRACT = 0x200, 0x400

ACONST_NULL, ICONST_0, ALOAD_0, POP, DUP, RETURN = (
    bytes([op]) for op in b"\x01\x03\x2a\x57\x59\xb1"
)
LDC_W, GETSTATIC, PUTSTATIC, GETFIELD, PUTFIELD = 0x13, 0xB2, 0xB3, 0xB4, 0xB5
INVOKEVIRTUAL, INVOKESPECIAL, INVOKESTATIC, INVOKEINTERFACE = 0xB6, 0xB7, 0xB8, 0xB9
NEW, ANEWARRAY, CHECKCAST = 0xBB, 0xBD, 0xC0
HANDLE_KINDS = {GETFIELD: 1, GETSTATIC: 2, INVOKEVIRTUAL: 5, INVOKESTATIC: 6, INVOKEINTERFACE: 9}
OBJECT = "java/lang/Object"


def u16(*numbers: int) -> bytes:
    return struct.pack(f">{len(numbers)}H", *numbers)


def counted(items: Sequence[bytes]) -> bytes:
    return u16(len(items)) + b"".join(items)


class ClassWriter:
    def __init__(
        self, name: str, access: int = PUBLIC, parent: str = OBJECT, interfaces: Sequence[str] = ()
    ) -> None:
        self.name, self.parent = name, parent
        self.pool: dict[bytes, int] = {}
        self.fields: list[bytes] = []
        self.methods: list[bytes] = []
        self.bootstraps: list[bytes] = []
        self.header = u16(access, self.type(name), self.type(parent))
        self.header += counted([u16(self.type(each)) for each in interfaces])

    def constant(self, tag: int, content: bytes) -> int:
        return self.pool.setdefault(bytes([tag]) + content, len(self.pool) + 1)

    def text(self, text: str) -> int:
        return self.constant(1, u16(len(text)) + text.encode())

    def type(self, name: str) -> int:
        return self.constant(7, u16(self.text(name)))

    def signature(self, name: str, descriptor: str) -> int:
        return self.constant(12, u16(self.text(name), self.text(descriptor)))

    def member(self, owner: str, name: str, descriptor: str, in_interface: bool = False) -> int:
        tag = 9 if descriptor[0] != "(" else 11 if in_interface else 10
        return self.constant(tag, u16(self.type(owner), self.signature(name, descriptor)))

    def handle(self, opcode: int, member: int) -> int:
        return self.constant(15, bytes([HANDLE_KINDS[opcode]]) + u16(member))

    def op(self, opcode: int, constant: int, arguments: int = 0) -> bytes:
        tail = bytes([1 + arguments, 0]) if opcode == INVOKEINTERFACE else b""
        return bytes([opcode]) + u16(constant) + tail

    def construct(self, name: str) -> bytes:
        initialize = self.op(INVOKESPECIAL, self.member(name, "<init>", "()V"))
        return self.op(NEW, self.type(name)) + DUP + initialize

    def make_lambda(self, interface: str, name: str) -> bytes:
        """Leaves an instance whose method of that name, of type ()V, does nothing."""
        self.method(PRIVATE | STATIC, "body", "()V")
        package = "java/lang/invoke"
        factory = self.member(
            f"{package}/LambdaMetafactory",
            "metafactory",
            f"(L{package}/MethodHandles$Lookup;Ljava/lang/String;L{package}/MethodType;"
            f"L{package}/MethodType;L{package}/MethodHandle;L{package}/MethodType;)"
            f"L{package}/CallSite;",
        )
        shape = self.constant(16, u16(self.text("()V")))
        body = self.handle(INVOKESTATIC, self.member(self.name, "body", "()V"))
        self.bootstraps.append(u16(self.handle(INVOKESTATIC, factory), 3, shape, body, shape))
        site = u16(len(self.bootstraps) - 1, self.signature(name, f"()L{interface};"))
        return b"\xba" + u16(self.constant(18, site), 0)

    def attribute(self, name: str, content: bytes) -> bytes:
        return u16(self.text(name)) + struct.pack(">I", len(content)) + content

    def field(self, access: int, name: str, descriptor: str) -> None:
        self.fields.append(u16(access, self.text(name), self.text(descriptor), 0))

    def method(self, access: int, name: str, descriptor: str, code: bytes = b"") -> None:
        """The return is added."""
        body = u16(4, 4) + struct.pack(">I", len(code) + 1) + code + RETURN + u16(0, 0)
        attributes = [] if access & ABSTRACT else [self.attribute("Code", body)]
        head = u16(access, self.text(name), self.text(descriptor))
        self.methods.append(head + counted(attributes))

    def constructor(self, access: int = PUBLIC) -> None:
        call = self.op(INVOKESPECIAL, self.member(self.parent, "<init>", "()V"))
        self.method(access, "<init>", "()V", ALOAD_0 + call)

    def entry(self) -> dict[str, bytes]:
        bootstraps = self.attribute("BootstrapMethods", counted(self.bootstraps))
        body = self.header + counted(self.fields) + counted(self.methods) + counted([bootstraps])
        pool = u16(len(self.pool) + 1) + b"".join(self.pool)
        return {f"{self.name}.class": b"\xca\xfe\xba\xbe" + u16(0, 55) + pool + body}
