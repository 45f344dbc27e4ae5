#nullable enable
using System;
using System.Collections.Generic;
using System.IO;
using System.Reflection;
using System.Runtime.InteropServices;

namespace Aggro.Hosting
{
    /// <summary>
    /// Finds the native library where the runtime does not. .NET looks beside an assembly's file, and a
    /// host that loads assemblies from memory, as Godot does, leaves it no file to look beside.
    /// </summary>
    public static class NativeLoader
    {
        const string Library = "aggro_c";

        static NativeLoader() => Subscribe();

        /// <summary>One more folder to look in. Set it before the first client is opened.</summary>
        public static string? Folder { get; set; }

        /// <summary>Loads the library, and gives its ABI version.</summary>
        internal static uint Load()
        {
            try
            {
                return Native.aggro_abi_version();
            }
            catch (DllNotFoundException cause)
            {
#if UNITY_2021_2_OR_NEWER
                var place = "Assets/Plugins";
#else
                var place = string.Join(" or ", Folders());
#endif
                throw new DllNotFoundException($"{FileName} could not be loaded; it belongs in {place}. {cause.Message}", cause);
            }
        }

        static string FileName =>
            RuntimeInformation.IsOSPlatform(OSPlatform.Windows) ? $"{Library}.dll"
            : RuntimeInformation.IsOSPlatform(OSPlatform.OSX) ? $"lib{Library}.dylib"
            : $"lib{Library}.so";

        // The current folder is left out, since whoever chose it could then choose the code that runs.
        static IEnumerable<string> Folders()
        {
            if (!string.IsNullOrEmpty(Folder)) yield return Folder!;
            // Godot sets this to the folder that it read the game's assemblies from.
            if (!string.IsNullOrEmpty(AppContext.BaseDirectory)) yield return AppContext.BaseDirectory;
        }

        // .NET Standard 2.1 lacks these types, and so does Mono, whose engines find plugins themselves. The
        // event comes only once the usual search has failed, and leaves a game free to set its own resolver.
        static void Subscribe()
        {
#if !UNITY_2021_2_OR_NEWER
            var contexts = Type.GetType("System.Runtime.Loader.AssemblyLoadContext, System.Runtime.Loader");
            var libraries = Type.GetType("System.Runtime.InteropServices.NativeLibrary, System.Runtime.InteropServices");
            var resolving = contexts?.GetEvent("ResolvingUnmanagedDll");
            var method = libraries?.GetMethod("Load", new[] { typeof(string) });
            if (resolving == null || method == null) return;
            var context = contexts!.GetMethod("GetLoadContext")?.Invoke(null, new object[] { typeof(NativeLoader).Assembly });
            if (context == null) return;
            var load = (Func<string, IntPtr>)method.CreateDelegate(typeof(Func<string, IntPtr>));
            resolving.AddEventHandler(context, new Func<Assembly, string, IntPtr>((_, name) =>
            {
                if (name != Library) return IntPtr.Zero;
                foreach (var folder in Folders())
                {
                    var path = Path.GetFullPath(Path.Combine(folder, FileName));
                    if (File.Exists(path)) return load(path);
                }
                return IntPtr.Zero;
            }));
#endif
        }
    }
}
