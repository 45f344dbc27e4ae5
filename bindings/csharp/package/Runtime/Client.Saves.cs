#nullable enable
using System;
using System.Collections.Generic;
using System.Runtime.InteropServices;
using System.Text;
using static Aggro.Native;

namespace Aggro
{
    public sealed unsafe partial class Client
    {
        /// <summary>Most saves fit in this many bytes, and so are made only once.</summary>
        const int UsualSaveBytes = 64 << 10;

        /// <summary>What <see cref="Load"/> could not keep because the pack has changed, one sentence each.</summary>
        public IReadOnlyList<string> LoadNotes { get; private set; } = Array.Empty<string>();

        /// <summary>
        /// Goes on with a solo fight from what <see cref="Save"/> gave, in this release or an earlier one.
        /// The pack may have been patched since. A save that cannot be played is an <see cref="AggroException"/>.
        /// </summary>
        public static Client Load(ReadOnlySpan<byte> pack, ReadOnlySpan<byte> save)
        {
            CheckVersion();
            fixed (byte* packBytes = &MemoryMarshal.GetReference(pack), saveBytes = &MemoryMarshal.GetReference(save))
            {
                Check(aggro_load(packBytes, (nuint)pack.Length, saveBytes, (nuint)save.Length, out var handle));
                return new Client(handle) { LoadNotes = ReadLoadNotes(handle) };
            }
        }

        /// <summary>
        /// A solo fight as bytes for the game to store. Saving changes nothing. Poll every event first, since
        /// those that wait are not saved.
        /// </summary>
        public byte[] Save()
        {
            for (nuint size = UsualSaveBytes; ;)
            {
                var bytes = new byte[size];
                fixed (byte* to = bytes)
                {
                    if (Check(aggro_save(handle, to, size, &size))) return bytes.AsSpan(0, (int)size).ToArray();
                }
            }
        }

        static string[] ReadLoadNotes(Handle handle)
        {
            nuint size;
            Check(aggro_load_notes(handle, null, 0, &size));
            var text = new byte[size];
            fixed (byte* to = text) Check(aggro_load_notes(handle, to, size, &size));
            var lines = Encoding.UTF8.GetString(text, 0, text.Length - 1);
            return lines.Split(new[] { '\n' }, StringSplitOptions.RemoveEmptyEntries);
        }
    }
}
