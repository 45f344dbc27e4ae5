#nullable enable
using System;
using System.Text;

namespace Aggro
{
    public enum EventKind : uint
    {
        None = 0,
        /// <summary>
        /// An attack by or on this player has ended, on this screen. The same contact later comes
        /// back confirmed or retracted. In all three, the body is the victim and the value the damage.
        /// </summary>
        Predicted = 1,
        Confirmed = 2,
        Retracted = 3,
        /// <summary>This player has become the body's master.</summary>
        Granted = 4,
        Released = 5,
        /// <summary>The server closed this player's timeline, and play goes on. The text is why.</summary>
        Reset = 6,
        /// <summary>A player has joined, and the text is their name.</summary>
        Joined = 7,
        Left = 8,
        Died = 9,
        Revived = 10,
        Started = 11,
        /// <summary>A wave has begun, and the value counts it from 1.</summary>
        Wave = 12,
        /// <summary>A boss has entered the phase that the text names.</summary>
        Phase = 13,
        Won = 14,
        Wiped = 15,
        Restarted = 16,
        /// <summary>The pack's signal that the text names, with its value in thousandths.</summary>
        Custom = 17,
        /// <summary>A hit on an ally, by or on this player, has reached the body, and healed the value.</summary>
        Aided = 18,
        /// <summary>The enemy's part, which the text names, is broken or severed. It happens once.</summary>
        Broke = 19,
        /// <summary>One pellet of the body's ray has come into view. Draw it from the muzzle to the point.</summary>
        Fired = 20,
        /// <summary>The game's own message has arrived from the body, or if that is nobody, from the backend.</summary>
        Message = 21,
        /// <summary>This client's message did not reach the body, or if that is nobody, perhaps the room.</summary>
        Undelivered = 22,
        /// <summary>The value counts messages for this client that were dropped, because too many were waiting.</summary>
        MessagesMissed = 23,
    }

    public enum Outcome : uint { None = 0, Hit = 1, Evaded = 2, Guarded = 3, Parried = 4, Missed = 5 }

    /// <summary>Something that has happened. Fields that its kind does not use are zero or empty.</summary>
    public readonly struct FightEvent
    {
        public readonly EventKind Kind;
        public readonly int Value;
        public readonly Body Body;
        public readonly ulong Contact;
        public readonly Attack Attack;
        public readonly Outcome Outcome;
        /// <summary>Which of the pack's hits the attack dealt: equal hits have equal ids.</summary>
        public readonly uint Hit;
        /// <summary>Whether the server judged against the player's last body, after too many stalls.</summary>
        public readonly bool Absent;
        public readonly string Text;
        /// <summary>The part of the body that was met, if it has parts, by its id in <see cref="Names.Parts"/>.</summary>
        public readonly uint Part;
        /// <summary>The point of impact. A miss has none, nor has a hit on a body that is not shown.</summary>
        public readonly Vec3? Point;
        /// <summary>Where a ray began.</summary>
        public readonly Vec3 Muzzle;
        /// <summary>The damage that a shield took instead. It is known when the damage is.</summary>
        public readonly int Shielded;
        /// <summary>Whether the blow broke its victim's poise or guard. It is known when the damage is.</summary>
        public readonly bool Staggers;
        /// <summary>Whether the blow broke the part. It is known when the damage is.</summary>
        public readonly bool Breaks;
        /// <summary>Whether the attack is one hit of a zone.</summary>
        public readonly bool ByZone;
        /// <summary>Whether a ray can hurt this player.</summary>
        public readonly bool Hostile;
        /// <summary>The number that sending gave the message that was undelivered.</summary>
        public readonly uint Message;
        public readonly SendFailure Failure;
        /// <summary>Whether a message was for this client alone.</summary>
        public readonly bool IsPrivate;

        readonly Inbox? inbox;
        readonly ulong serial;

        /// <summary>A message's bytes, which its sender chose. They last until the next message is polled.</summary>
        /// <exception cref="InvalidOperationException">A later message has taken their place.</exception>
        public ReadOnlySpan<byte> Data => inbox == null ? default : inbox.Read(serial);

        /// <summary>Makes a string of <see cref="Data"/>, with U+FFFD for what is not UTF-8. Show it as plain text.</summary>
        public string DataAsText() => Encoding.UTF8.GetString(Data);

        internal FightEvent(in Native.Event from, string text, Inbox? holder)
        {
            (Kind, Value, Body, Text) = (from.Kind, from.Value, from.Body, text);
            (Contact, Attack, Outcome) = (from.Contact, from.Attack, from.Outcome);
            (Hit, Absent) = (from.Hit, from.Absent != 0);
            (Part, Point, Muzzle) = (from.Part, from.HasPoint != 0 ? from.Point : (Vec3?)null, from.Muzzle);
            (Shielded, Staggers, Breaks) = (from.Shielded, from.Staggers != 0, from.Breaks != 0);
            (ByZone, Hostile) = (from.ByZone != 0, from.Hostile != 0);
            (Message, Failure, IsPrivate) = (from.Message, from.Failure, from.IsPrivate != 0);
            (inbox, serial) = (holder, holder?.Serial ?? 0);
        }
    }
}
