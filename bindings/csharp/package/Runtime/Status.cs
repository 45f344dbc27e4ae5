#nullable enable
using System;

namespace Aggro
{
    /// <summary>The native library's result. A negative one is a failure.</summary>
    public enum Status
    {
        Ok = 0,
        Nothing = 1,
        BadHandle = -1,
        BadArgument = -2,
        /// <summary>The call needs solo play, or a newer native library.</summary>
        Unsupported = -3,
        /// <summary>A bug in Aggro or in a node. That client can only be disposed of.</summary>
        Panicked = -4,
        Other = -5,
        Unreachable = -6,
        Certificate = -7,
        /// <summary>The two builds differ in protocol, simulation revision or nodes, or a save is of a later release.</summary>
        Incompatible = -8,
        /// <summary>The join token is missing or not good.</summary>
        Unauthorized = -9,
        Full = -10,
        /// <summary>A name is wrong or taken, or a command or a message was refused.</summary>
        BadRequest = -11,
        /// <summary>The server is draining or has shut down, the room is busy, or a message has no room to go to.</summary>
        Unavailable = -12,
        /// <summary>The room has ended, or no longer keeps this player's place.</summary>
        Gone = -13,
        /// <summary>The same player has joined from elsewhere.</summary>
        Replaced = -14,
        Kicked = -15,
        Protocol = -16,
        Pack = -17,
        /// <summary>Messages are over their rate, or too many have yet to reach the room. Try again later.</summary>
        Busy = -18,
        /// <summary>The bytes are not a save or are damaged, or the fight cannot be saved.</summary>
        Save = -19,
    }

    /// <summary>A failure of the client. Its message is one sentence, fit for a log or a dialog.</summary>
    public sealed class AggroException : Exception
    {
        internal AggroException(Status status, string message) : base(message) => Status = status;

        public Status Status { get; }
    }
}
