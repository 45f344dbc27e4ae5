#nullable enable
using System;
using System.Collections.Generic;
using System.Runtime.InteropServices;
using System.Text;
using static Aggro.Native;

namespace Aggro
{
    /// <summary>
    /// A player in a fight, for one thread at a time. Each frame: <see cref="Update"/>; then
    /// <see cref="Submit"/> while ticks are due, or <see cref="Drive"/>; then draw, and poll events.
    /// A span lasts until the same list is read again. Disposing of the client leaves the room.
    /// </summary>
    public sealed unsafe partial class Client : IDisposable
    {
        public const int TicksPerSecond = 60;
        public const int MaxMessageBytes = 1024;
        const int MaxSpawned = 4096;
        const Names LastNames = Names.Clips;

        readonly Handle handle;
        readonly Vocabulary vocabulary = new();
        readonly Inbox inbox = new();
        /// <summary>The pack's names, by list. A room keeps its pack, so they are read once.</summary>
        string[][]? names;

        Client(Handle handle)
        {
            this.handle = handle;
            ReadNames();
        }

        /// <summary>Starts to connect, and returns at once. Later failures end the client.</summary>
        public static Client Connect(Join join)
        {
            static uint Ms(TimeSpan time) => (uint)Math.Clamp(Math.Ceiling(time.TotalMilliseconds), 0, uint.MaxValue);
            CheckVersion();
            using var loan = new Loan();
            var native = new Native.Join
            {
                Server = loan.Lend(join.Server),
                Certificate = loan.Lend(join.Certificate),
                Token = loan.Lend(join.Token),
                Room = loan.Lend(join.Room),
                Name = loan.Lend(join.Name),
                Encounter = loan.Lend(join.Encounter),
                Difficulty = loan.Lend(join.Difficulty),
                ClassName = loan.Lend(join.Class),
                CacheDir = loan.Lend(join.CacheDir),
                ConnectMs = Ms(join.ConnectFor),
                ReconnectMs = Ms(join.ReconnectFor),
                Spectator = join.Spectator ? 1u : 0u,
            };
            if (join.Secret is { Length: not 32 }) throw new ArgumentException("a secret has 32 bytes");
            join.Secret.AsSpan().CopyTo(new Span<byte>(native.Secret, 32));
            Check(aggro_connect(&native, (nuint)sizeof(Native.Join), out var handle));
            return new Client(handle);
        }

        /// <summary>Starts solo play. It checks the whole pack, so open a large one on a loading thread.</summary>
        public static Client Solo(SoloPlay play)
        {
            CheckVersion();
            using var loan = new Loan();
            fixed (byte* pack = play.Pack)
            {
                var native = new Native.Solo
                {
                    Seed = play.Seed,
                    Pack = pack,
                    PackSize = (nuint)play.Pack.Length,
                    Name = loan.Lend(play.Name),
                    Encounter = loan.Lend(play.Encounter),
                    Difficulty = loan.Lend(play.Difficulty),
                    ClassName = loan.Lend(play.Class),
                };
                Check(aggro_solo(&native, (nuint)sizeof(Native.Solo), out var handle));
                return new Client(handle);
            }
        }

        static void CheckVersion()
        {
            var version = Hosting.NativeLoader.Load();
            if (version >= AbiVersion) return;
            throw new AggroException(Status.Unsupported, $"aggro_c has ABI version {version}, not {AbiVersion}");
        }

        public void Dispose() => handle.Dispose();

        /// <summary>
        /// Begins a frame by taking in what has arrived. Solo play moves on by
        /// <paramref name="seconds"/>, up to 0.25; online play keeps real time.
        /// </summary>
        public State Update(float seconds)
        {
            Check(aggro_update(handle, seconds));
            if (names == null) ReadNames();
            return Frame.State;
        }

        /// <summary>Why the client has ended, or null while it goes on.</summary>
        public AggroException? Ending
        {
            get
            {
                var status = aggro_ending(handle);
                return status < 0 ? Failure(status) : null;
            }
        }

        /// <summary>Lives one tick, if one is due, and gives the player as that tick left them.</summary>
        public bool Submit(TickInput input, out Figure me)
        {
            me = default;
            fixed (Figure* to = &me)
            {
                return Check(aggro_submit(handle, &input, (nuint)sizeof(TickInput), to, (nuint)sizeof(Figure)));
            }
        }

        /// <summary>The reference controller: the next tick's input, if one is due.</summary>
        public bool Steer(Controls controls, out TickInput input)
        {
            input = default;
            fixed (TickInput* to = &input)
            {
                return Check(aggro_steer(handle, &controls, (nuint)sizeof(Controls), to, (nuint)sizeof(TickInput)));
            }
        }

        /// <summary>
        /// Lives every tick that is due with the reference controller. Says whether the action began,
        /// so that a button can be held over until it does.
        /// </summary>
        public bool Drive(Controls controls)
        {
            uint began;
            Check(aggro_drive(handle, &controls, (nuint)sizeof(Controls), &began));
            return began != 0;
        }

        /// <summary>Whether the next tick may begin the motion.</summary>
        public bool CanBegin(MotionId motion) => Check(aggro_can_begin(handle, motion));

        /// <summary>
        /// The aim and the pitch with which the motion's first ray or projectile reaches a point, from the
        /// player's muzzle as they now stand. False for no motion, and until play starts.
        /// </summary>
        public bool AimAt(MotionId motion, Vec3 point, out float aim, out float pitch)
        {
            (aim, pitch) = (0, 0);
            return Check(aggro_aim_at(handle, motion, &point, out aim, out pitch));
        }

        /// <summary>
        /// Where the player's next step, to a point, ends once it has slid round the solid enemies. A game's
        /// own controller that goes there is not placed.
        /// </summary>
        public Vec3 OutsideSolids(Vec3 point)
        {
            Check(aggro_outside_solids(handle, &point));
            return point;
        }

        /// <summary>A move of the player's class. None if it is unknown, or play has not started.</summary>
        public MotionId FindMove(string name)
        {
            Loan.RefuseZero(name);
            if (name.Length is 0 or >= MaxName) return MotionId.None;
            const int room = 3 * MaxName;
            var bytes = stackalloc byte[room];
            bytes[Encoding.UTF8.GetBytes(name.AsSpan(), new Span<byte>(bytes, room))] = 0;
            MotionId motion;
            Check(aggro_find_move(handle, bytes, &motion));
            return motion;
        }

        /// <summary>Takes the oldest event. Only the newest 4,096 wait.</summary>
        public bool PollEvent(out FightEvent next)
        {
            Event native;
            next = default;
            if (!Check(aggro_poll_event(handle, &native, (nuint)sizeof(Event)))) return false;
            var isMessage = native.Kind == EventKind.Message;
            if (isMessage) inbox.Take(new ReadOnlySpan<byte>(native.Data, native.Value));
            next = new FightEvent(native, vocabulary.Read(native.Text), isMessage ? inbox : null);
            return true;
        }

        /// <summary>
        /// Sends up to <see cref="MaxMessageBytes"/>, which arrive once and in order, across a reconnect too. False
        /// means try again later: messages are over their rate, or the client is in no room. The number is
        /// that by which an event says that the message was undelivered.
        /// </summary>
        /// <exception cref="AggroException">It is too long, or from a spectator and not for the backend.</exception>
        public bool TrySend(Recipient to, ReadOnlySpan<byte> data, out uint message)
        {
            message = 0;
            fixed (byte* bytes = &MemoryMarshal.GetReference(data))
            {
                var status = aggro_send_message(handle, to.Sort, to.Player, bytes, (nuint)data.Length, out message);
                return status is not (Status.Busy or Status.Unavailable) && Check(status);
            }
        }

        /// <summary>Sends text as UTF-8, in the same way.</summary>
        public bool TrySend(Recipient to, string text, out uint message)
        {
            // Text that is cut to this length is still too long, and is refused as such.
            var letters = text.AsSpan(0, Math.Min(text.Length, MaxMessageBytes + 1));
            Span<byte> bytes = stackalloc byte[3 * (MaxMessageBytes + 1)];
            return TrySend(to, bytes.Slice(0, Encoding.UTF8.GetBytes(letters, bytes)), out message);
        }

        /// <summary>One of the tags that the pack gives a hit, counting from 0. It is null past the last.</summary>
        public string? HitTag(uint hit, int index)
        {
            var name = stackalloc byte[MaxName];
            return Check(aggro_hit_tag(handle, hit, (uint)index, name)) ? vocabulary.Read(name) : null;
        }

        /// <summary>One of the types of damage that a hit deals, counting from 0. It is null past the last.</summary>
        public string? HitDamageType(uint hit, int index)
        {
            var name = stackalloc byte[MaxName];
            return Check(aggro_hit_damage_type(handle, hit, (uint)index, name)) ? vocabulary.Read(name) : null;
        }

        /// <summary>A name by its id, from 1. It is null past the last, and until the first join.</summary>
        public string? Name(Names list, uint id)
        {
            if (names == null || (uint)list >= names.Length) return null;
            return id > 0 && id <= names[(int)list].Length ? names[(int)list][id - 1] : null;
        }

        public string? Name(MotionId motion) => Name(Names.Motions, (uint)motion);

        /// <summary>The clip that a motion was sampled from, or null if it has no model.</summary>
        public string? ClipName(MotionId motion) => Name(Names.Clips, (uint)motion) is { Length: > 0 } name ? name : null;

        /// <summary>The name of an enemy's kind, or of a player's class.</summary>
        public string? KindName(in Figure figure) =>
            Name(figure.Body.Role == Role.Player ? Names.Classes : Names.Kinds, figure.Kind);

        void ReadNames()
        {
            var name = stackalloc byte[MaxName];
            if (!Check(aggro_name(handle, Names.Level, 1, name))) return;
            names = new string[(int)LastNames + 1][];
            names[0] = Array.Empty<string>();
            for (var list = Names.Kinds; list <= LastNames; list++)
            {
                var all = new List<string>();
                while (Check(aggro_name(handle, list, (uint)all.Count + 1, name))) all.Add(vocabulary.Read(name));
                names[(int)list] = all.ToArray();
            }
        }

        /// <summary>
        /// Drops the connection for a new one, as a game may on a change of network, or tries again
        /// after ending as unreachable. A lost connection is replaced without this.
        /// </summary>
        public void Reconnect() => Check(aggro_reconnect(handle));

        /// <summary>Pauses or resumes solo play. Online it throws.</summary>
        public void SetPaused(bool paused) => Check(aggro_set_paused(handle, paused ? 1u : 0u));

        /// <summary>Solo play only: runs a command of the admin API, and gives the enemies it spawned.</summary>
        public Body[] Command(string json)
        {
            using var loan = new Loan();
            var ids = stackalloc uint[MaxSpawned];
            nuint count;
            Check(aggro_command(handle, loan.Lend(json), ids, MaxSpawned, &count));
            var spawned = new Body[Math.Min((int)count, MaxSpawned)];
            for (var at = 0; at < spawned.Length; at++) spawned[at] = new Body(Role.Enemy, ids[at]);
            return spawned;
        }
    }
}
