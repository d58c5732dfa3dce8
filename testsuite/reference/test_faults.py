"""What stops a launch is reported with its line, its thread and its cause."""

import unittest

from harness import BOTH_SCHEDULES, InterpreterTest

SHARED = ".shared .align 4 .b8 tile[128];"
DESCEND = """
.func descend() {{
    .local .align 4 .b8 scratch[{bytes}];
    call descend; // here
    ret;
}}"""


class Accesses(InterpreterTest):
    def test_past_a_buffer(self):
        self.stops(
            "ld.global.u32 %v, [%mine+8]; // here",
            "out of bounds: ld.global.u32 reads 4 bytes",
            "just past the end of out (128 bytes), in block (0, 0, 0), thread (6, 3, 0)",
            block="8,4",
            words=32,
        )
        self.stops(
            "st.u32 [%out+524], 1; // here", "writes 4 bytes", "12 bytes past the end of out (512 bytes)"
        )

    def test_before_a_buffer_in_a_later_block(self):
        self.stops(
            """mov.u32 %a, %ctaid.y;
            mad.wide.s32 %x, %a, -8, %mine;
            atom.global.add.u32 %v, [%x+8], 1; // here""",
            "8 bytes before the start of out (512 bytes), in block (0, 2, 0), thread (0, 0, 0)",
            options="--grid 2,3",
        )

    def test_partly_outside(self):
        self.stops(
            "ld.global.v4.u32 {%a, %b, %c, %d}, [%out+16]; // here",
            "reaching 8 bytes past the end of out (24 bytes)",
            words=6,
        )

    def test_wild_pointers(self):
        self.stops("mov.u64 %x, 0;\nld.u32 %v, [%x+16]; // here", "through a null pointer")
        self.stops("add.u64 %x, %out, 0x100000000;\nld.u32 %v, [%x]; // here", "in no allocation")

    def test_misaligned(self):
        self.stops("ld.global.u64 %x, [%mine]; // here", "misaligned", "(byte 4 of out)", "thread (1, 0, 0)")
        self.stops(
            "st.shared.u32 [tile+2], 1; // here", "misaligned", "(byte 2 of tile)", declarations=SHARED
        )

    def test_shared_memory(self):
        self.stops(
            "st.shared.u32 [tile+132], 1; // here", "4 bytes past the end of tile", declarations=SHARED
        )
        self.stops(
            "cvta.shared.u64 %x, tile;\nld.u32 %v, [%x+-4000]; // here",
            "out of bounds",
            declarations=SHARED,
        )
        self.stops(
            "mov.u32 %a, tile;\nld.shared.u32 %v, [%a+-4000]; // here",
            "4000 bytes before the start of tile",
            declarations=SHARED,
        )
        self.stops(
            "st.shared.u32 [sized+64], 1; // here",
            "just past the end of dynamic shared memory (64 bytes)",
            declarations=".extern .shared .align 4 .b8 sized[];",
            options="--shared 64",
        )

    def test_local_memory(self):
        self.stops(
            ".local .align 4 .b8 depot[16];\nst.local.u32 [depot+20], 1; // here",
            "4 bytes past the end of depot (16 bytes)",
        )

    def test_reads_just_outside_an_array_are_no_error(self):
        self.gives(
            """.local .align 4 .b8 depot[16];
            ld.shared.u32 %a, [tile+-64]; ld.shared.u32 %b, [tile+256];
            ld.local.u32 %c, [depot+-4]; ld.local.u32 %d, [depot+32];
            mov.u32 %v, 7;""",
            [7] * 32,
            declarations=SHARED,
        )

    def test_constants_are_read_only(self):
        self.stops(
            "cvta.const.u64 %x, gravity;\nst.f32 [%x], 1.0; // here",
            "read-only memory",
            "in the constant gravity",
            declarations=".const .f32 gravity = 9.81;",
        )

    def test_textures(self):
        fetch = "tex.1d.v4.u32.s32 {{%a, %b, %c, %d}}, [{}, {{%t}}]; // here"
        self.stops(fetch.format("bed"), "the texture bed is not bound", declarations=".global .texref bed;")
        self.stops(fetch.format("%out"), "is not a texture or surface object")
        self.stops(
            "shl.b32 %a, %t, 2;\nsust.b.1d.b32.trap [bed, {%a}], {%t}; // here",
            "is at (80, 0, 0) in a surface of 80 bytes",
            "thread (20, 0, 0)",
            declarations=".global .surfref bed;",
            options="--texture bed=@out,size=20",
        )


class Control(InterpreterTest):
    def test_trap(self):
        self.stops("setp.eq.u32 %p, %t, 37;\n@%p trap; // here", "trap", "thread (37, 0, 0)", block="64")

    def test_assert(self):
        self.stops(
            """cvta.global.u64 %x, condition; cvta.global.u64 %y, name;
            setp.gt.u32 %p, %t, 4;
            @%p call __assertfail, (%x, %y, 12, %y, 1); // here""",
            "f:12: f: assertion `h>0` failed",
            "thread (5, 0, 0)",
            declarations=""".global .b8 condition[] = {104, 62, 48, 0}; .global .b8 name[] = {102, 0};
            .extern .func __assertfail(.param .b64 a, .param .b64 b, .param .b32 c,
                                       .param .b64 d, .param .b64 e);""",
        )

    def test_stack_overflow(self):
        self.stops("call descend;", "stack overflow: calls are nested", declarations=DESCEND.format(bytes=4))
        self.stops(
            "call descend;", "stack overflow: the thread needs", declarations=DESCEND.format(bytes=4096)
        )
        self.stops("alloca.u64 %x, -16; // here", "stack overflow")

    def test_a_fault_shows_its_calls(self):
        self.stops(
            "call inner;", "note: inner was called here", declarations=".func inner() {\ntrap; // here\n}"
        )

    def test_a_function_with_errors(self):
        broken = ".func broken() {\nadd.u32 %unknown, 1, 2; // here\n}"
        self.stops("call broken;", "unknown register %unknown", "broken is called here", declarations=broken)
        self.gives("mov.u32 %v, 1;", [1], declarations=broken)

    def test_bad_targets(self):
        self.stops("call free; // here", "free is not defined", declarations=".extern .func free();")
        self.stops("shape: .callprototype _ ();\ncall %out, shape; // here", "is no function's address")
        self.stops(
            "ways: .branchtargets ONE, ONE;\nbrx.idx %t, ways; // here\nONE:", "index 2, but only 2 targets"
        )

    def test_a_mask_without_its_own_lane(self):
        self.stops("bar.warp.sync 0xffff; // here", "leaves out its own lane 16")


class Deadlocks(InterpreterTest):
    def test_warps_at_different_barriers(self):
        for target in BOTH_SCHEDULES:
            self.stops(
                "setp.lt.u32 %p, %t, 32;\n@%p bar.sync 1; // here\n@!%p bar.sync 2;",
                "deadlock: barrier 1 has 1 of the 3 warps",
                "note: barrier 2 has 2 of the 3 warps that it waits for",
                "thread (32, 0, 0)",
                block="96",
                target=target,
            )

    def test_a_count_that_is_never_reached(self):
        self.stops("bar.sync 1, 96; // here", "barrier 1 has 2 of the 3 warps", block="64")

    def test_lanes_that_wait_for_each_other(self):
        self.stops(
            "setp.lt.u32 %p, %t, 8;\n@%p bar.sync 0;\n@!%p bar.warp.sync -1; // here",
            "bar.warp.sync waits for the lanes 0x000000ff",
            "barrier 0 waits for the lanes 0xffffff00",
        )

    def test_a_flag_that_nobody_sets(self):
        # The register changes within an iteration, and the second loop holds a barrier.
        for target in BOTH_SCHEDULES:
            for extra in ("", "bar.sync 0;"):
                self.stops(
                    f"AGAIN: {extra} mov.u32 %a, 1; ld.volatile.u32 %a, [%out]; setp.eq.u32 %p, %a, 0; "
                    "@%p bra AGAIN; // here",
                    "deadlock: this loop waits",
                    "blocks run in order",
                    block="64",
                    target=target,
                    options="--grid 2",
                )

    def test_a_lock_within_an_old_warp(self):
        self.stops(
            """AGAIN: atom.cas.b32 %a, [%out+256], 0, 1; setp.ne.u32 %p, %a, 0; @%p bra AGAIN; // here
            st.volatile.u32 [%out+256], 0;""",
            "deadlock",
            "below sm_70",
            target=60,
        )

    def test_a_long_loop_is_no_deadlock(self):
        self.gives("AGAIN: add.u32 %v, %v, 1; setp.lt.u32 %p, %v, 30000; @%p bra AGAIN;", [30000], block="1")


if __name__ == "__main__":
    unittest.main()
