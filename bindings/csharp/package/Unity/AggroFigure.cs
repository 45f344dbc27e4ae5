using System;
using UnityEngine;

namespace Aggro.Unity
{
    /// <summary>
    /// The figure that an object is drawn from, for health bars and the like to read. The spawner and
    /// the character add it where it is missing.
    /// </summary>
    [AddComponentMenu("Aggro/Aggro Figure"), DisallowMultipleComponent]
    public sealed class AggroFigure : MonoBehaviour
    {
        /// <summary>The figure as of the last frame that showed it.</summary>
        public Figure Figure { get; private set; }

        /// <summary>The object has been moved to this frame's figure.</summary>
        public event Action<Client, Figure> Shown;

        internal static AggroFigure On(GameObject target) =>
            target.TryGetComponent(out AggroFigure figure) ? figure : target.AddComponent<AggroFigure>();

        internal static Quaternion Rotation(float facing) => Quaternion.Euler(0, facing * Mathf.Rad2Deg, 0);

        internal void Show(Client client, in Figure figure, bool moves = true)
        {
            Figure = figure;
            if (moves) transform.SetPositionAndRotation(figure.Position, Rotation(figure.Facing));
            Shown?.Invoke(client, figure);
        }
    }
}
