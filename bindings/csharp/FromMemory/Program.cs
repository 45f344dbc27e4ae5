// Runs a program as Godot runs a game: its assemblies are loaded from bytes, and the base directory is
// set to the folder that they came from.
//
//   FromMemory PROGRAM.dll ARGUMENTS

using System;
using System.IO;
using System.Reflection;
using System.Runtime.Loader;

var folder = Path.GetDirectoryName(Path.GetFullPath(args[0]))!;
AppDomain.CurrentDomain.SetData("APP_CONTEXT_BASE_DIRECTORY", folder + Path.DirectorySeparatorChar);
var context = new AssemblyLoadContext("game", isCollectible: true);
Assembly Read(string path) => context.LoadFromStream(new MemoryStream(File.ReadAllBytes(path)));
context.Resolving += (_, name) => Read(Path.Combine(folder, name.Name + ".dll"));
try
{
    return Read(args[0]).EntryPoint!.Invoke(null, new object[] { args[1..] }) as int? ?? 0;
}
catch (TargetInvocationException failure)
{
    Console.Error.WriteLine(failure.InnerException!.Message);
    return 1;
}
