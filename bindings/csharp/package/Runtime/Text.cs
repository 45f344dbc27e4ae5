#nullable enable
using System;
using System.Collections.Generic;
using System.Runtime.InteropServices;
using System.Text;

namespace Aggro
{
    /// <summary>Strings that are lent to the native library for one call.</summary>
    internal sealed class Loan : IDisposable
    {
        readonly List<IntPtr> lent = new();

        public static void RefuseZero(string text)
        {
            if (text.IndexOf('\0') >= 0) throw new ArgumentException("text may not hold a zero character");
        }

        public IntPtr Lend(string? text)
        {
            if (text == null) return IntPtr.Zero;
            RefuseZero(text);
            var bytes = Encoding.UTF8.GetBytes(text + "\0");
            var copy = Marshal.AllocHGlobal(bytes.Length);
            lent.Add(copy);
            Marshal.Copy(bytes, 0, copy, bytes.Length);
            return copy;
        }

        public void Dispose() => lent.ForEach(Marshal.FreeHGlobal);
    }

    /// <summary>Makes each string from the native library only once.</summary>
    internal sealed class Vocabulary
    {
        const int MaxWords = 4096;

        readonly Dictionary<ulong, string> words = new(256);

        public Vocabulary()
        {
            // A bad moment for the network should not be the first time that these are made.
            foreach (var cause in new[] { "behind", "unapplied", "view", "desync", "disconnected" })
            {
                Keep(cause.AsSpan());
            }
        }

        public unsafe string Read(byte* name)
        {
            var bytes = new ReadOnlySpan<byte>(name, Native.MaxName);
            bytes = bytes.Slice(0, bytes.IndexOf((byte)0));
            if (bytes.IsEmpty) return "";
            Span<char> text = stackalloc char[Native.MaxName];
            return Keep(text.Slice(0, Encoding.UTF8.GetChars(bytes, text)));
        }

        string Keep(ReadOnlySpan<char> text)
        {
            // FNV-1a. Two words with one hash only take turns in their place.
            var hash = 14695981039346656037;
            foreach (var letter in text) hash = unchecked((hash ^ letter) * 1099511628211);
            if (words.TryGetValue(hash, out var word) && text.SequenceEqual(word.AsSpan())) return word;
            if (words.Count == MaxWords) words.Clear();
            return words[hash] = text.ToString();
        }
    }
}
