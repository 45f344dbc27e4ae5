#nullable enable
using System;

namespace Aggro.Hosting
{
    /// <summary>A character that the game's own physics moves, as a <see cref="Submitter"/> uses it.</summary>
    public interface ICharacter
    {
        Vec3 Feet { get; }
        /// <summary>The way that the body faces, in radians.</summary>
        float Facing { get; }
        /// <summary>Moves the character through one tick of 1/60 s.</summary>
        void Step(in CharacterTick tick);
        /// <summary>Puts the character where the server says that it is.</summary>
        void Teleport(Vec3 feet, float facing);
    }

    /// <summary>What a character is told at each tick. Lengths are metres in this tick.</summary>
    public readonly struct CharacterTick
    {
        /// <summary>
        /// How the reference controller would move: the stick at the class's speed, or a motion's root
        /// movement, with <see cref="Push"/> and <see cref="Carry"/> already in it. Its height is the level's.
        /// </summary>
        public readonly Vec3 Move;
        /// <summary>The way that the reference controller would face.</summary>
        public readonly float Facing;
        /// <summary>Knockback, for a character that works out its own movement to add.</summary>
        public readonly Vec3 Push;
        /// <summary>The movement of the platform that the character rides, to add in the same way.</summary>
        public readonly Vec3 Carry;
        /// <summary>The move that begins at this tick, if any.</summary>
        public readonly MotionId Action;

        internal CharacterTick(Vec3 move, float facing, Vec3 push, Vec3 carry, MotionId action) =>
            (Move, Facing, Push, Carry, Action) = (move, facing, push, carry, action);
    }

    /// <summary>Lives the player's ticks from a stick and buttons, and obeys the server's corrections.</summary>
    public sealed class Submitter
    {
        /// <summary>The stick's direction along x and z. A length of one is top speed.</summary>
        public float TravelX { get; set; }
        public float TravelZ { get; set; }
        /// <summary>The facing to turn to, as for a lock-on. Without one, the player faces their travel.</summary>
        public float? Face { get; set; }
        /// <summary>The heading of the player's shots, if that is not their facing, and how far above level they go.</summary>
        public float? Aim { get; set; }
        public float Pitch { get; set; }
        /// <summary>A point to shoot at, such as that under the crosshair. It overrides the aim and the pitch.</summary>
        public Vec3? AimPoint { get; set; }
        /// <summary>Whether the button of the latest move is still down, which keeps a charge going.</summary>
        public bool Holding { get; set; }
        /// <summary>How many ticks a press waits for the player to be free.</summary>
        public int BufferTicks { get; set; } = 12;

        string? pressed;
        int waited;
        /// <summary>The client that <see cref="latest"/> came from.</summary>
        Client? lived;
        /// <summary>The player as the last tick left them.</summary>
        Figure latest;

        /// <summary>Asks for a move of the player's class, in place of any that is waiting.</summary>
        public void Press(string move) => (pressed, waited) = (move, 0);

        /// <summary>
        /// Lives every tick that is due. With no character, the reference controller moves the player.
        /// </summary>
        /// <exception cref="ArgumentException">The class has no move of the name pressed.</exception>
        public void Tick(Client client, ICharacter? character = null)
        {
            // A press during a stall would otherwise fire long after it was meant.
            if (!client.Frame.Live) pressed = null;
            while (client.Frame.Due > 0)
            {
                var controls = new Controls { TravelX = TravelX, TravelZ = TravelZ, Face = Face, Action = TakeAction(client) };
                (controls.Aim, controls.Pitch, controls.Holding) = (Aim, Pitch, Holding);
                if (AimPoint is { } point && lived == client) Point(client, point, ref controls);
                if (!client.Steer(controls, out var input)) return;
                var isFirst = lived != client;
                // The first tick is the reference controller's, so that the character starts at the entrance.
                if (character != null && !isFirst)
                {
                    var (from, to) = (latest.Position, input.Position);
                    var move = new Vec3(to.X - from.X, to.Y - from.Y, to.Z - from.Z);
                    character.Step(new CharacterTick(move, input.Facing, latest.Push, latest.Carry, input.Action));
                    (input.Position, input.Facing) = (character.Feet, character.Facing);
                }
                if (!client.Submit(input, out var me)) return;
                (lived, latest) = (client, me);
                if (isFirst || me.Placed) character?.Teleport(me.Position, me.Facing);
            }
        }

        void Point(Client client, Vec3 point, ref Controls controls)
        {
            var motion = controls.Action != MotionId.None ? controls.Action : latest.Motion;
            if (!client.AimAt(motion, point, out var aim, out var pitch))
            {
                // Between moves there is no muzzle, and the aim only poses the body.
                var (x, z) = (point.X - latest.Position.X, point.Z - latest.Position.Z);
                aim = MathF.Atan2(x, z);
                pitch = MathF.Atan2(point.Y - latest.Position.Y - 0.75f * latest.Height, MathF.Sqrt(x * x + z * z));
            }
            (controls.Aim, controls.Pitch) = (aim, pitch);
        }

        MotionId TakeAction(Client client)
        {
            if (pressed is not { } name) return MotionId.None;
            var move = client.FindMove(name);
            var begins = move != MotionId.None && client.CanBegin(move);
            if (begins || move == MotionId.None || ++waited > BufferTicks) pressed = null;
            if (move == MotionId.None) throw new ArgumentException($"the player's class has no move \"{name}\"");
            return begins ? move : MotionId.None;
        }
    }
}
