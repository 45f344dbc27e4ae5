#nullable enable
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

        internal FightEvent(in Native.Event from, string text)
        {
            (Kind, Value, Body, Text) = (from.Kind, from.Value, from.Body, text);
            (Contact, Attack, Outcome) = (from.Contact, from.Attack, from.Outcome);
            (Hit, Absent) = (from.Hit, from.Absent != 0);
        }
    }
}
