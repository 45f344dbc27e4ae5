using UnityEngine;

namespace Aggro.Unity
{
    /// <summary>
    /// On an enemy's prefab: fits a capsule to its body, and turns that on while it is solid, so that a
    /// character with movement of its own is stopped by Unity's physics and not by a correction.
    /// </summary>
    [AddComponentMenu("Aggro/Aggro Solid"), DisallowMultipleComponent]
    [RequireComponent(typeof(AggroFigure)), RequireComponent(typeof(CapsuleCollider))]
    public sealed class AggroSolid : MonoBehaviour
    {
        CapsuleCollider capsule;

        void OnEnable()
        {
            capsule = GetComponent<CapsuleCollider>();
            GetComponent<AggroFigure>().Shown += Draw;
        }

        void OnDisable() => GetComponent<AggroFigure>().Shown -= Draw;

        void Draw(Client client, Figure figure)
        {
            if (capsule.enabled != figure.Solid) capsule.enabled = figure.Solid;
            // A collider's lengths are scaled with its object.
            var scale = transform.lossyScale;
            var radius = figure.Radius / Mathf.Max(scale.x, scale.z);
            var height = figure.Height / scale.y;
            if (capsule.radius == radius && capsule.height == height) return;
            (capsule.radius, capsule.height, capsule.center) = (radius, height, new Vector3(0, height / 2, 0));
        }
    }
}
