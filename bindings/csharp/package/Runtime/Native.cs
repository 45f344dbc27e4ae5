#nullable enable
#pragma warning disable CS0649 // The native library fills these in.
using System;
using System.Runtime.InteropServices;

namespace Aggro
{
    internal sealed class Handle : SafeHandle
    {
        public Handle() : base(IntPtr.Zero, true) { }

        public override bool IsInvalid => handle == IntPtr.Zero;

        protected override bool ReleaseHandle() => Native.aggro_close(handle) == Status.Ok;
    }

    /// <summary>The functions of aggro.h. Structs are passed in place, so that no call makes garbage.</summary>
    internal static unsafe class Native
    {
        public const uint AbiVersion = 2;
        public const int MaxName = 128;

#if UNITY_IOS && !UNITY_EDITOR
        const string Library = "__Internal";
#else
        const string Library = "aggro_c";
#endif
        const CallingConvention C = CallingConvention.Cdecl;

        public struct Join
        {
            public IntPtr Server, Certificate, Token, Room, Name, Encounter, Difficulty, ClassName, CacheDir;
            public fixed byte Secret[32];
            public uint ConnectMs, ReconnectMs, Spectator, Reserved;
        }

        public struct Solo
        {
            public ulong Seed;
            public byte* Pack;
            public nuint PackSize;
            public IntPtr Name, Encounter, Difficulty, ClassName;
        }

        public struct Event
        {
            public EventKind Kind;
            public int Value;
            public Body Body;
            public ulong Contact;
            public Attack Attack;
            public Outcome Outcome;
            public uint Hit, Absent;
            public fixed byte Text[MaxName];
            public uint Part, HasPoint;
            public Vec3 Point, Muzzle;
            public int Shielded;
            public uint Staggers, Breaks, ByZone, Hostile, Message;
            public SendFailure Failure;
            public uint IsPrivate;
            public fixed byte Data[Client.MaxMessageBytes];
        }

        public enum Recipient : uint { Everyone = 1, Player = 2, Backend = 3 }

        /// <summary>Throws for a failure, and says whether the call had something to give.</summary>
        public static bool Check(Status status) => status >= 0 ? status == Status.Ok : throw Failure(status);

        public static AggroException Failure(Status status) =>
            new(status, Marshal.PtrToStringUTF8(aggro_last_error()) ?? "");

        [DllImport(Library, CallingConvention = C)]
        public static extern uint aggro_abi_version();
        [DllImport(Library, CallingConvention = C)]
        public static extern IntPtr aggro_last_error();
        [DllImport(Library, CallingConvention = C)]
        public static extern Status aggro_connect(Join* join, nuint size, out Handle client);
        [DllImport(Library, CallingConvention = C)]
        public static extern Status aggro_solo(Solo* solo, nuint size, out Handle client);
        [DllImport(Library, CallingConvention = C)]
        public static extern Status aggro_close(IntPtr client);
        [DllImport(Library, CallingConvention = C)]
        public static extern Status aggro_update(Handle client, float seconds);
        [DllImport(Library, CallingConvention = C)]
        public static extern Status aggro_ending(Handle client);
        [DllImport(Library, CallingConvention = C)]
        public static extern Status aggro_reconnect(Handle client);
        [DllImport(Library, CallingConvention = C)]
        public static extern Status aggro_set_paused(Handle client, uint paused);
        [DllImport(Library, CallingConvention = C)]
        public static extern Status aggro_command(Handle client, IntPtr json, uint* spawned, nuint capacity, nuint* count);
        [DllImport(Library, CallingConvention = C)]
        public static extern Status aggro_save(Handle client, byte* bytes, nuint capacity, nuint* size);
        [DllImport(Library, CallingConvention = C)]
        public static extern Status aggro_load(byte* pack, nuint packSize, byte* save, nuint saveSize, out Handle client);
        [DllImport(Library, CallingConvention = C)]
        public static extern Status aggro_load_notes(Handle client, byte* text, nuint capacity, nuint* size);
        [DllImport(Library, CallingConvention = C)]
        public static extern Status aggro_submit(Handle client, TickInput* input, nuint size, Figure* me, nuint meSize);
        [DllImport(Library, CallingConvention = C)]
        public static extern Status aggro_steer(Handle client, Controls* controls, nuint size, TickInput* input, nuint inputSize);
        [DllImport(Library, CallingConvention = C)]
        public static extern Status aggro_drive(Handle client, Controls* controls, nuint size, uint* began);
        [DllImport(Library, CallingConvention = C)]
        public static extern Status aggro_can_begin(Handle client, MotionId motion);
        [DllImport(Library, CallingConvention = C)]
        public static extern Status aggro_find_move(Handle client, byte* name, MotionId* motion);
        [DllImport(Library, CallingConvention = C)]
        public static extern Status aggro_name(Handle client, Names list, uint id, byte* name);
        [DllImport(Library, CallingConvention = C)]
        public static extern Status aggro_poll_event(Handle client, Event* next, nuint size);
        [DllImport(Library, CallingConvention = C)]
        public static extern Status aggro_read_frame(Handle client, Frame* frame, nuint size);
        [DllImport(Library, CallingConvention = C)]
        public static extern Status aggro_read_me(Handle client, Figure* me, nuint size);
        [DllImport(Library, CallingConvention = C)]
        public static extern Status aggro_read_players(Handle client, void* list, nuint size, nuint capacity, nuint* count);
        [DllImport(Library, CallingConvention = C)]
        public static extern Status aggro_read_enemies(Handle client, void* list, nuint size, nuint capacity, nuint* count);
        [DllImport(Library, CallingConvention = C)]
        public static extern Status aggro_read_shots(Handle client, void* list, nuint size, nuint capacity, nuint* count);
        [DllImport(Library, CallingConvention = C)]
        public static extern Status aggro_read_hitboxes(Handle client, void* list, nuint size, nuint capacity, nuint* count);
        [DllImport(Library, CallingConvention = C)]
        public static extern Status aggro_read_zones(Handle client, void* list, nuint size, nuint capacity, nuint* count);
        [DllImport(Library, CallingConvention = C)]
        public static extern Status aggro_read_closed_gates(Handle client, uint* list, nuint capacity, nuint* count);
        [DllImport(Library, CallingConvention = C)]
        public static extern Status aggro_read_telegraphs(Handle client, Body* body, void* list, nuint size, nuint capacity, nuint* count);
        [DllImport(Library, CallingConvention = C)]
        public static extern Status aggro_read_parts(Handle client, Body* body, void* list, nuint size, nuint capacity, nuint* count);
        [DllImport(Library, CallingConvention = C)]
        public static extern Status aggro_read_platforms(Handle client, uint latest, void* list, nuint size, nuint capacity, nuint* count);
        [DllImport(Library, CallingConvention = C)]
        public static extern Status aggro_read_stats(Handle client, Stats* stats, nuint size);
        [DllImport(Library, CallingConvention = C)]
        public static extern Status aggro_watch(Handle client, Body* body, Vec3* point);
        [DllImport(Library, CallingConvention = C)]
        public static extern Status aggro_aim_at(Handle client, MotionId motion, Vec3* point, out float aim, out float pitch);
        [DllImport(Library, CallingConvention = C)]
        public static extern Status aggro_outside_solids(Handle client, Vec3* point);
        [DllImport(Library, CallingConvention = C)]
        public static extern Status aggro_hit_tag(Handle client, uint hit, uint index, byte* name);
        [DllImport(Library, CallingConvention = C)]
        public static extern Status aggro_hit_damage_type(Handle client, uint hit, uint index, byte* name);
        [DllImport(Library, CallingConvention = C)]
        public static extern Status aggro_send_message(Handle client, Recipient to, uint player, byte* data, nuint size, out uint message);
    }
}
